package dev.tend.api.machine;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The variables of Tend's environment that hold secrets, and that no child process inherits. Java
 * cannot change its own environment, so a variable stays in this set until Tend ends. {@link
 * Processes} heeds it; code that starts a process in another way must call {@link #removeFrom}.
 */
public final class SecretVariables {
  private static final Set<String> NAMES = ConcurrentHashMap.newKeySet();

  private SecretVariables() {}

  public static void add(String name) {
    NAMES.add(name);
  }

  /** Removes the secret variables from a copy of Tend's environment. */
  public static void removeFrom(Map<String, String> environment) {
    for (String name : NAMES) {
      environment.remove(name);
    }
  }

  /** Removes the secret variables from what the process will inherit, and returns the builder. */
  public static ProcessBuilder removeFrom(ProcessBuilder process) {
    removeFrom(process.environment());
    return process;
  }
}
