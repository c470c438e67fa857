"""Mastermind's reply, peg by peg: the answer that the engine is tested against."""


def naive_reply(guess, secret):
    wrong = [(own, hidden) for own, hidden in zip(guess, secret, strict=True) if own != hidden]
    unmatched, white = [hidden for _, hidden in wrong], 0
    for own, _ in wrong:
        if own in unmatched:
            unmatched.remove(own)
            white += 1
    return len(guess) - len(wrong), white
