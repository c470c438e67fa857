"""Go as the rule book says it, with no cleverness: the answer that the engine is tested against."""

from functools import cache

EMPTY, BLACK, WHITE = 0, 1, 2


@cache
def neighbours(point, size):
    row, column = point
    around = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
    return tuple(other for other in around if all(1 <= line <= size for line in other))


class NaiveGo:
    """Points are (row, column) from (1, 1); a pass is None."""

    def __init__(self, size, ko_rule=True):
        self.size, self.ko_rule = size, ko_rule
        self.stones = {(row, column): EMPTY for row in range(1, size + 1) for column in range(1, size + 1)}
        self.before_last_move = None
        self.to_move = BLACK
        self.captures = {BLACK: 0, WHITE: 0}

    def neighbours(self, point):
        return neighbours(point, self.size)

    def connected(self, start, belongs):
        """Return the area around `start` whose points all belong, and the points that border it."""
        area, border, queue = {start}, set(), [start]
        while queue:
            for other in self.neighbours(queue.pop()):
                if not belongs(other):
                    border.add(other)
                elif other not in area:
                    area.add(other)
                    queue.append(other)
        return area, border

    def chain(self, start, stones=None):
        """Return a chain and its liberties."""
        stones = stones or self.stones
        chain, border = self.connected(start, lambda point: stones[point] == stones[start])
        return chain, {point for point in border if stones[point] == EMPTY}

    def after(self, point):
        """Return the stones after a move, or None if it is illegal."""
        if self.stones[point] != EMPTY:
            return None
        stones = {**self.stones, point: self.to_move}
        for other in self.neighbours(point):
            if stones[other] == 3 - self.to_move:
                chain, liberties = self.chain(other, stones)
                if not liberties:
                    stones.update(dict.fromkeys(chain, EMPTY))
        if not self.chain(point, stones)[1] or (self.ko_rule and stones == self.before_last_move):
            return None
        return stones

    def legal_moves(self):
        return {point for point in self.stones if self.after(point)}

    def play(self, point):
        stones = self.stones if point is None else self.after(point)
        assert stones, f"{point} is illegal"
        self.captures[self.to_move] += sum(bool(self.stones[at]) and not stones[at] for at in stones)
        self.before_last_move, self.stones, self.to_move = self.stones, stones, 3 - self.to_move

    def black_lead(self):
        lead = 0
        for point, colour in self.stones.items():
            owners = {colour}
            if colour == EMPTY:
                owners = {self.stones[at] for at in self.connected(point, lambda at: self.stones[at] == EMPTY)[1]}
            lead += (owners == {BLACK}) - (owners == {WHITE})
        return lead

    def unconditionally_alive(self, colour):
        """Return the stones that Benson's algorithm proves alive, worked out with sets."""
        own = [point for point, stone in self.stones.items() if stone == colour]
        chains = {frozenset(self.chain(point)[0]): self.chain(point)[1] for point in own}
        regions = {}
        for point in self.stones:
            if self.stones[point] != colour and not any(point in region for region in regions):
                area, border = self.connected(point, lambda at: self.stones[at] != colour)
                regions[frozenset(area)] = border
        while True:
            alive = set().union(*chains)
            empties = [{at for at in area if self.stones[at] == EMPTY} for area in regions if regions[area] <= alive]
            kept = {chain: free for chain, free in chains.items() if sum(eye <= free for eye in empties) >= 2}
            if len(kept) == len(chains):
                return alive
            chains = kept

    def as_text(self):
        lines = range(1, self.size + 1)
        rows = ["".join(str(self.stones[row, column]) for column in lines) for row in lines]
        return "\n".join([*rows, f"{self.captures[BLACK]} {self.captures[WHITE]} {self.to_move}", ""])
