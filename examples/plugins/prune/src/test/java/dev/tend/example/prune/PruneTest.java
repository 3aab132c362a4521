package dev.tend.example.prune;

import dev.tend.api.kind.Resource;
import dev.tend.testkit.DriftContract;
import dev.tend.testkit.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;

class PruneTest implements DriftContract {
  @Override
  public Resource<?> kind() {
    return new Prune();
  }

  @Override
  public Map<String, ?> fields(Sandbox sandbox) throws IOException {
    for (String name : List.of("01.sql", "02.sql", "03.sql")) {
      Files.createFile(sandbox.path(name));
    }
    return Map.of("folder", sandbox.folder(), "ending", ".sql", "keep", 2);
  }

  @Override
  public void drift(Sandbox sandbox) throws IOException {
    Files.createFile(sandbox.path("04.sql"));
  }
}
