package org.example;

import dev.tend.api.kind.Resource;
import dev.tend.testkit.DriftContract;
import dev.tend.testkit.Sandbox;
import dev.tend.testkit.UndoContract;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;

/** The contract brings the tests, which run the kind in Tend's real engine. */
class @CLASS@Test implements DriftContract, UndoContract {
  @Override
  public Resource<?> kind() {
    return new @CLASS@();
  }

  @Override
  public Map<String, ?> fields(Sandbox sandbox) {
    return Map.of("path", sandbox.path("note"), "text", "Hello\n");
  }

  @Override
  public void drift(Sandbox sandbox) throws IOException {
    Files.writeString(sandbox.path("note"), "spoiled");
  }

  @Override
  public void edit(Sandbox sandbox) throws IOException {
    Files.writeString(sandbox.path("note"), "mine");
  }
}
