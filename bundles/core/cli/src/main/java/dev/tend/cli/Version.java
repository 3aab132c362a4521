package dev.tend.cli;

import org.osgi.framework.Bundle;
import org.osgi.framework.FrameworkUtil;

/** Tend's name and version. */
public final class Version {
  private Version() {}

  public static String text() {
    Bundle bundle = FrameworkUtil.getBundle(Version.class);
    return bundle == null ? "tend" : "tend " + bundle.getVersion();
  }
}
