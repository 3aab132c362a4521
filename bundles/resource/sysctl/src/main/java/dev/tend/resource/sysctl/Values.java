package dev.tend.resource.sysctl;

/** Compares values as the kernel reads them. */
final class Values {
  private Values() {}

  /** The kernel prints tabs between fields, and takes any white space. */
  static String tidy(String value) {
    return value.strip().replaceAll("\\s+", " ");
  }

  static boolean same(String one, String other) {
    return tidy(one).equals(tidy(other));
  }
}
