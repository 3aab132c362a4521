package dev.tend.service.template.interpreter;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The names that a template has set at its top, or in one turn of a loop, a block or a macro. */
final class LocalScope {
  private final Map<String, Object> values = new HashMap<>();
  private final @Nullable LocalScope outer;
  private final TemplateRun run;
  private final boolean capturesOutput;

  LocalScope(@Nullable LocalScope outer, TemplateRun run, boolean capturesOutput) {
    this.outer = outer;
    this.run = run;
    this.capturesOutput = capturesOutput;
  }

  LocalScope inner() {
    return new LocalScope(this, run, capturesOutput);
  }

  /** An inner scope whose output becomes a value, as that of a macro does. */
  LocalScope capturing() {
    return new LocalScope(this, run, true);
  }

  TemplateRun run() {
    return run;
  }

  /** After {@code extends}, a template only sets names and defines blocks. */
  boolean isSilent() {
    return !capturesOutput && run.hasParent();
  }

  void put(String name, Object value) {
    values.put(name, value);
  }

  @Nullable Object get(String name) {
    Object value = values.get(name);
    return value != null || outer == null ? value : outer.get(name);
  }

  /** What this scope itself has set under a name. */
  @Nullable Object own(String name) {
    return values.get(name);
  }
}
