// Steps through the game, and colours each move by its rank among the moves of that position.
(() => {
  const element = (id) => document.getElementById(id);
  const { columns, frames, on_squares: onSquares } = JSON.parse(element("game").textContent);
  const size = columns.length, board = element("board"), slider = element("frame");
  const centre = (point) => ({ cx: (point % size) + 1, cy: Math.floor(point / size) + 1 });
  const rowName = (row) => (onSquares ? row + 1 : size - row);
  const vertex = (point) => columns[point % size] + rowName(Math.floor(point / size));

  function draw(parent, tag, attributes, text = "") {
    const shape = parent.appendChild(document.createElementNS(board.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
    shape.textContent = text;
    return shape;
  }

  function drawEmptyBoard() {
    board.replaceChildren();
    draw(board, "rect", { class: "wood", x: 0.5, y: 0.5, width: size, height: size });
    for (let line = 1; line <= size; line++) {
      const between = `M.5 ${line - 0.5}h${size}v1H.5zM${line - 0.5} .5v${size}h1V.5z`;
      draw(board, "path", { class: "grid", fill: "none", d: onSquares ? between : `M1 ${line}H${size}M${line} 1V${size}` });
      draw(board, "text", { x: line, y: 0.2 }, columns[line - 1]);
      draw(board, "text", { x: 0.15, y: line }, rowName(line - 1));
    }
  }

  function drawHeat(rated) {
    for (const { point, score } of rated) {
      const share = rated.length > 1 ? rated.filter((other) => other.score < score).length / (rated.length - 1) : 1;
      const warmth = 2 * share ** 2 - 1, { cx, cy } = centre(point);
      const colour = { fill: warmth > 0 ? "#d62728" : "#2f7fc1", opacity: 0.08 + 0.62 * Math.abs(warmth) };
      const cell = draw(board, "rect", { class: "heat", x: cx - 0.5, y: cy - 0.5, width: 1, height: 1, ...colour });
      draw(cell, "title", {}, `${vertex(point)}: ${score}`);
    }
  }

  function show() {
    const { stones, move, scores, caption } = frames[slider.value];
    const rated = scores.flatMap((score, point) => (score === null ? [] : [{ point, score }]));
    rated.sort((a, b) => b.score - a.score);
    drawEmptyBoard();
    if (element("heat").checked) drawHeat(rated);
    [...stones].forEach((stone, point) => stone === "-" || draw(board, "circle", { class: stone, r: 0.46, ...centre(point) }));
    if (move !== null) draw(board, "circle", { class: "played", r: 0.36, ...centre(move) });
    element("caption").textContent = caption;
    element("best").replaceChildren();
    for (const { point, score } of rated.slice(0, 5)) {
      const row = element("best").insertRow();
      row.insertCell().textContent = vertex(point);
      row.insertCell().textContent = score;
    }
  }

  board.setAttribute("viewBox", `-0.2 -0.1 ${size + 0.8} ${size + 0.7}`);
  slider.max = frames.length - 1;
  slider.oninput = element("heat").onchange = show;
  element("back").onclick = () => (slider.stepDown(), show());
  element("forward").onclick = () => (slider.stepUp(), show());
  show();
})();
