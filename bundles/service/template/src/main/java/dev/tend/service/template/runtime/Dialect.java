package dev.tend.service.template.runtime;

/**
 * Says whose rules the running template follows. A graph's own are lenient about text that spells a
 * number, print {@code true}, and refuse likely slips. A template that was written for Ansible
 * follows Python's rules instead.
 */
public final class Dialect {
  private Dialect() {}

  public static boolean isAnsible() {
    return RenderState.current().isAnsible();
  }
}
