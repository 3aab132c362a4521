package dev.tend.itests.harness;

import java.nio.file.Path;

/** Where the project lies. */
public final class Checkout {
  public static final Path ROOT = Path.of(System.getProperty("tend.root"));
  public static final Path DISTRIBUTION = ROOT.resolve("distribution/target/tend");

  private Checkout() {}
}
