// Each target's trend: net sentiment above the number of posts, on one axis of periods.
"use strict";
const drawTrends = (() => {
  const style = getComputedStyle(document.documentElement);
  const colour = (name) => style.getPropertyValue(`--${name}`).trim();
  const signed = (n) => (n > 0 ? `+${n}` : `${n}`.replace("-", "−"));
  // A period's index for each place on the axis, and null where a long silence is left out.
  const slots = DATA.periods.flatMap((period, i) => (period.gap ? [null, i] : [i]));
  // Below this many posts, a period's net sentiment is mostly chance, and its point is hollow.
  const FEW = 10;
  Object.assign(Chart.defaults, { color: colour("muted"), animation: false, devicePixelRatio: 2 });
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;

  function datasets(target) {
    const counts = slots.map((i) => target.cells[[ANY, i, ANY]]);
    const isFew = (slot) => (counts[slot] ?? [0]).reduce((a, b) => a + b) < FEW;
    const line = (part) => ({
      type: "line",
      yAxisID: "net",
      data: slots.map((i) => target.trend[i]?.[part] ?? null),
    });
    const isChange = (slot) =>
      target.changes.some(
        ([first, last]) => slots[slot] !== null && first <= slots[slot] && slots[slot] <= last,
      );
    const edge = { borderWidth: 0, pointRadius: 0, pointHoverRadius: 0 };
    return [
      {
        ...line(0),
        borderColor: colour("ink"),
        borderWidth: 2,
        clip: false,
        pointRadius: slots.map((_, slot) => (isChange(slot) ? 5 : slots.length > 60 ? 1.5 : 2.5)),
        pointBorderWidth: 1,
        pointBackgroundColor: slots.map((_, slot) =>
          isChange(slot) ? colour("alert") : isFew(slot) ? "#fff" : colour("ink"),
        ),
      },
      { ...line(1), ...edge },
      { ...line(2), ...edge, fill: "-1", backgroundColor: `${colour("ink")}1a` },
      ...DATA.labels.map((label, i) => ({
        type: "bar",
        yAxisID: "posts",
        data: counts.map((row) => row?.[i] ?? 0),
        backgroundColor: colour(label),
        maxBarThickness: 36,
      })),
    ];
  }

  // The axis holds zero and every period, and is never so short that a wobble looks like a crisis.
  function netRange(target) {
    const nets = target.trend.filter(Boolean).map(([net]) => net);
    const [low, high] = [Math.min(0, ...nets), Math.max(0, ...nets)];
    const margin = Math.max(5, (60 - (high - low)) / 2);
    const stepSize = high - low > 60 ? 50 : 25;
    return {
      min: Math.max(-100, stepSize * Math.floor((low - margin) / stepSize)),
      max: Math.min(100, stepSize * Math.ceil((high + margin) / stepSize)),
      ticks: { stepSize, autoSkip: false, callback: signed },
    };
  }

  function tooltipLines(target, period) {
    if (!target.trend[period]) return "No posts";
    const [net, low, high] = target.trend[period].map(signed);
    const counts = target.cells[[ANY, period, ANY]];
    const themes = target.themes
      .map((theme) => [
        theme.name,
        (target.cells[[theme.number, period, ANY]] ?? [0]).reduce((a, b) => a + b),
      ])
      .filter(([, n]) => n > 1)
      .sort((a, b) => b[1] - a[1]);
    return [
      `Net ${net} (${low} to ${high})`,
      DATA.labels
        .flatMap((label, i) => (counts[i] ? [`${counts[i].toLocaleString("en")} ${label}`] : []))
        .join(", "),
      ...themes.slice(0, 3).map(([name, n]) => `${name}: ${counted(n, "post")}`),
    ];
  }

  function draw(canvas) {
    const number = Number(canvas.dataset.target);
    const target = DATA.targets[number];
    const axis = (title, stackWeight) => ({
      stack: "trend",
      stackWeight,
      border: { display: false },
      title: { display: true, text: title },
      afterFit: (scale) => (scale.width = 62),
    });
    new Chart(canvas, {
      data: { labels: slots.map((i) => DATA.periods[i]?.tick ?? "⋯"), datasets: datasets(target) },
      options: {
        maintainAspectRatio: false,
        interaction: { mode: "index", intersect: false },
        onClick: (event, _, chart) => {
          const period = slots[chart.scales.x.getValueForPixel(event.x)];
          if (target.trend[period])
            postsPanel.open({ target: number, first: period, last: period });
        },
        scales: {
          x: {
            stacked: true,
            offset: true,
            grid: { display: false },
            ticks: { maxRotation: 0, autoSkipPadding: 14 },
          },
          posts: {
            ...axis("Posts", 1),
            stacked: true,
            grace: "25%",
            grid: { display: false },
            ticks: {
              maxTicksLimit: 3,
              precision: 0,
              callback: (n, i, all) =>
                i < all.length - 1 ? n.toLocaleString("en", { notation: "compact" }) : "",
            },
          },
          net: {
            ...axis("Net", 2.2),
            ...netRange(target),
            grid: { color: ({ tick }) => colour(tick?.value ? "line" : "zero") },
          },
        },
        plugins: {
          legend: { display: false },
          tooltip: {
            displayColors: false,
            filter: (item) => item.datasetIndex === 3 && slots[item.dataIndex] !== null,
            callbacks: {
              title: ([item]) => item && DATA.periods[slots[item.dataIndex]].name,
              label: (item) => tooltipLines(target, slots[item.dataIndex]),
            },
          },
        },
      },
    });
  }

  // Paper has another width than the screen, and gives no time for the usual resize.
  const resize = () => Object.values(Chart.instances).forEach((chart) => chart.resize());
  matchMedia("print").addEventListener("change", resize);
  return () => {
    for (const canvas of document.querySelectorAll(".target:not([hidden]) canvas")) {
      if (!Chart.getChart(canvas)) draw(canvas);
    }
  };
})();
drawTrends();
