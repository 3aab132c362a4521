package dev.tend.service.template.runtime;

import java.util.function.Supplier;

/**
 * Says whose rules the running template follows. A graph's own are lenient about text that spells a
 * number, print {@code true}, and refuse likely slips. A template that reads one of Ansible's
 * variables follows Python's rules instead, from its first line.
 */
public final class Dialect {
  private static final ScopedValue<Boolean> IS_ANSIBLE = ScopedValue.newInstance();

  private Dialect() {}

  public static boolean isAnsible() {
    return IS_ANSIBLE.orElse(false);
  }

  public static <T> T call(boolean isAnsible, Supplier<T> work) {
    return ScopedValue.where(IS_ANSIBLE, isAnsible).call(work::get);
  }
}
