package dev.tend.launcher;

import dev.tend.launcher.spi.Program;
import java.util.HashMap;
import java.util.Map;
import org.osgi.framework.Constants;

/** What Tend's bundles need of Felix, whoever starts it. */
public final class FrameworkSettings {
  private FrameworkSettings() {}

  /** A map that the caller may add to. */
  public static Map<String, String> create() {
    Map<String, String> settings = new HashMap<>();
    settings.put(Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA, Program.class.getPackageName());
    // A replacement is installed beside the bundle that it replaces, whatever its version.
    settings.put(Constants.FRAMEWORK_BSNVERSION, Constants.FRAMEWORK_BSNVERSION_MULTIPLE);
    // The host reports a plugin's faults itself. Felix and SCR would add stack traces.
    settings.put("felix.log.level", "0");
    settings.put("ds.log.enabled", "false");
    settings.put("felix.cache.locking", "false");
    settings.put("felix.resolver.parallelism", "1");
    settings.put("felix.service.urlhandlers", "false");
    return settings;
  }
}
