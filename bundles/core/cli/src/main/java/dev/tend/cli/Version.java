package dev.tend.cli;

import org.osgi.framework.Bundle;
import org.osgi.framework.FrameworkUtil;

/** Tend's name and version. */
final class Version {
  private Version() {}

  static String text() {
    Bundle bundle = FrameworkUtil.getBundle(Version.class);
    return bundle == null ? "tend" : "tend " + bundle.getVersion();
  }
}
