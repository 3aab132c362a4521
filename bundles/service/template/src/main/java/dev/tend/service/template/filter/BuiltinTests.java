package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.BuiltinTable;

/** The tests, which follow {@code is}. They are loaded by family, as {@link BuiltinFilters} are. */
public final class BuiltinTests {
  public static final BuiltinTable ALL = new BuiltinTable("test");

  static {
    ALL.add(TypeTests.NAMES, call -> TypeTests.apply(call));
    ALL.add(ValueTests.NAMES, call -> ValueTests.apply(call));
    ALL.add(VersionComparison.NAMES, call -> VersionComparison.apply(call));
    ALL.add(RegexFilters.TEST_NAMES, call -> RegexFilters.apply(call));
    ALL.refuse(
        "exists file is_file directory is_dir link is_link link_exists mount is_mount same_file"
            + " is_same_file",
        "would look at the machine, which no template does; put the result in a variable");
    ALL.refuse(
        "failed failure succeeded success successful changed change skipped skip finished started"
            + " reachable unreachable",
        "is for the result of an Ansible task; use notify or after between resources instead");
    ALL.refuse("vault_encrypted", "is for Ansible Vault; keep the value in a !secret instead");
  }

  private BuiltinTests() {}
}
