package dev.tend.resource.password;

import dev.tend.api.kind.Watches;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;

/** Only a check is told where the state file is, so a watch waits here for the first check. */
final class PendingWatches {
  /** By identity, since two resources may have equal fields. */
  private final Map<Password.Spec, Watches> waiting =
      Collections.synchronizedMap(new IdentityHashMap<>());

  void add(Password.Spec resource, Watches watches) {
    waiting.put(resource, watches);
    watches.add(() -> waiting.remove(resource, watches));
  }

  void start(Password.Spec resource, Path stateFile) throws IOException {
    Watches watches = waiting.remove(resource);
    if (watches != null) {
      watches.path(stateFile);
    }
  }
}
