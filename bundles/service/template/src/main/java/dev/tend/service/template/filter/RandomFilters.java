package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.Operators;
import dev.tend.service.template.runtime.TemplateException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The filters {@code random} and {@code shuffle}, which need a seed so that a graph converges. */
final class RandomFilters {
  static final String NAMES = "random shuffle";

  private RandomFilters() {}

  static Object apply(Invocation call) {
    return call.name().equals("random") ? random(call) : shuffle(call);
  }

  private static Object random(Invocation call) {
    Object start = call.unlessNone("start");
    Object step = call.unlessNone("step");
    PythonRandom random = seeded(call, call.unlessNone("seed"));
    if (Operators.isNumber(call.subject())) {
      long first = start == null ? 0 : Conversions.toLong(start);
      long stride = step == null || Conversions.toLong(step) == 0 ? 1 : Conversions.toLong(step);
      long count =
          Math.ceilDiv(Math.subtractExact(Conversions.toLong(call.subject()), first), stride);
      return first + stride * random.below(atLeastOne(count));
    } else if (start != null || step != null) {
      throw new TemplateException("random takes a start and a step only after a number");
    }
    List<Object> items = call.itemsOrCharacters();
    return items.get((int) random.below(atLeastOne(items.size())));
  }

  private static long atLeastOne(long count) {
    if (count < 1) {
      throw new TemplateException("random has nothing to choose from");
    }
    return count;
  }

  private static Object shuffle(Invocation call) {
    PythonRandom random = seeded(call, call.unlessNone("seed"));
    List<Object> items = call.itemsOrCharacters();
    for (int last = items.size() - 1; last > 0; last--) {
      Collections.swap(items, last, (int) random.below(last + 1L));
    }
    return items;
  }

  private static PythonRandom seeded(Invocation call, @Nullable Object seed) {
    if (seed == null) {
      throw new TemplateException(
          "without a seed, %1$s would differ at each load; write %1$s(seed=facts.hostname)"
              .formatted(call.name()));
    }
    call.state().countSteps(100);
    if (Operators.isNumber(seed) || seed instanceof Boolean) {
      return PythonRandom.seededWith(Conversions.toLong(seed));
    }
    call.state().countSteps(Conversions.toText(seed).length() / 100);
    return PythonRandom.seededWith(Conversions.toText(seed));
  }
}
