package dev.tend.resource.sysctl;

/** Compares values as the kernel reads them. */
final class SysctlValues {
  private SysctlValues() {}

  /** The kernel prints tabs between fields, and takes any white space. */
  static String normalize(String value) {
    return value.strip().replaceAll("\\s+", " ");
  }

  static boolean areEqual(String one, String other) {
    return normalize(one).equals(normalize(other));
  }
}
