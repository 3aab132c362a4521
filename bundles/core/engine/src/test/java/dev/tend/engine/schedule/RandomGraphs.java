package dev.tend.engine.schedule;

import dev.tend.engine.TestGraph;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Random graphs over one set of names, each of which differs a little from the last. */
final class RandomGraphs {
  private static final String BARRIER = "role end";

  private final Random random;
  private final List<String> names = new ArrayList<>();
  private final Map<String, Map<String, Object>> fields = new HashMap<>();
  private final Map<String, Map<String, Object>> meta = new HashMap<>();

  RandomGraphs(Random random) {
    this.random = random;
    for (int i = 1 + random.nextInt(10); i > 0; i--) {
      names.add("r" + i);
      redeclare("r" + i);
    }
    for (int i = random.nextInt(4); i > 0; i--) {
      names.add(random.nextInt(names.size()), BARRIER + "[" + i + "]");
    }
  }

  TestGraph next() {
    if (oneIn(3)) {
      Collections.shuffle(names, random);
    }
    TestGraph testGraph = new TestGraph();
    List<String> present = new ArrayList<>();
    for (String name : names) {
      if (oneIn(5)) {
        redeclare(name);
      }
      if (oneIn(8)) {
        continue;
      }
      boolean isBarrier = name.startsWith(BARRIER);
      if (!isBarrier) {
        testGraph.add(name, fields.get(name), meta.get(name));
      }
      for (String earlier : present) {
        switch (random.nextInt(isBarrier || earlier.startsWith(BARRIER) ? 3 : 7)) {
          case 0 -> testGraph.edge(earlier, name);
          case 1 -> testGraph.notifies(earlier, name);
          default -> {}
        }
      }
      present.add(name);
    }
    return testGraph;
  }

  private void redeclare(String name) {
    Map<String, Object> own = new HashMap<>(Map.of("text", "v" + random.nextInt(1000)));
    if (oneIn(5)) {
      own.put("edits", "/shared");
    }
    Map<String, Object> parameters = new HashMap<>();
    List<Map<String, Object>> choices =
        List.of(
            Map.of("noop", true),
            Map.of("retry", random.nextInt(4) - 1, "delay", random.nextInt(3) * 100),
            Map.of("limit", 5, "burst", 1 + random.nextInt(3)),
            Map.of("sema", oneIn(2) ? List.of("a", "b:2") : List.of("b:2")),
            Map.of(
                "lock",
                List.of(List.of("x"), List.of("y:2"), List.of("y:2", "x")).get(random.nextInt(3))),
            Map.of("timeout", 300),
            Map.of("autogroup", false));
    for (Map<String, Object> choice : choices) {
      if (oneIn(5)) {
        parameters.putAll(choice);
      }
    }
    fields.put(name, own);
    meta.put(name, parameters);
  }

  private boolean oneIn(int chances) {
    return random.nextInt(chances) == 0;
  }
}
