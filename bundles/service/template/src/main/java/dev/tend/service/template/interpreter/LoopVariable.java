package dev.tend.service.template.interpreter;

import dev.tend.service.template.runtime.Operators;
import dev.tend.service.template.runtime.TemplateException;
import dev.tend.service.template.runtime.TemplateFunction;
import dev.tend.service.template.runtime.TemplateObject;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The value of {@code loop}. As in Jinja, an item is tested only when it is needed. */
final class LoopVariable implements TemplateObject, TemplateFunction {
  private final Iterator<Object> untested;
  private final Predicate<Object> wanted;
  private final int depth;
  private final UnaryOperator<Object> recurse;
  private final List<Object> items = new ArrayList<>();
  private int index = -1;
  private @Nullable List<Object> lastCompared;

  LoopVariable(
      List<Object> candidates, Predicate<Object> wanted, int depth, UnaryOperator<Object> recurse) {
    this.untested = candidates.iterator();
    this.wanted = wanted;
    this.depth = depth;
    this.recurse = recurse;
  }

  /** Moves to the next item, and says whether there is one. */
  boolean advance() {
    return has(++index);
  }

  Object item() {
    return items.get(index);
  }

  long length() {
    has(Integer.MAX_VALUE);
    return items.size();
  }

  private boolean has(int position) {
    while (items.size() <= position && untested.hasNext()) {
      Object candidate = untested.next();
      if (wanted.test(candidate)) {
        items.add(candidate);
      }
    }
    return position < items.size();
  }

  @Override
  public @Nullable Object attribute(String name) {
    return switch (name) {
      case "index" -> index + 1L;
      case "index0" -> (long) index;
      case "revindex" -> length() - index;
      case "revindex0" -> length() - index - 1;
      case "first" -> index == 0;
      case "last" -> !has(index + 1);
      case "length" -> length();
      case "depth" -> depth + 1L;
      case "depth0" -> (long) depth;
      case "previtem" -> index > 0 ? items.get(index - 1) : null;
      case "nextitem" -> has(index + 1) ? items.get(index + 1) : null;
      case "cycle" -> (TemplateFunction) this::cycle;
      case "changed" -> (TemplateFunction) this::changed;
      default -> null;
    };
  }

  private Object cycle(List<Object> values) {
    if (values.isEmpty()) {
      throw new TemplateException("loop.cycle needs at least one value");
    }
    return values.get(index % values.size());
  }

  private Object changed(List<Object> values) {
    boolean changed = lastCompared == null || !Operators.equal(lastCompared, values);
    lastCompared = values;
    return changed;
  }

  @Override
  public Object call(List<Object> arguments) {
    if (arguments.size() != 1) {
      throw new TemplateException("loop(...) takes one list");
    }
    return recurse.apply(arguments.getFirst());
  }
}
