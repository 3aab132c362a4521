package dev.tend.resource.exec;

import dev.tend.api.kind.Resource;
import dev.tend.testkit.DriftContract;
import dev.tend.testkit.Sandbox;
import dev.tend.testkit.UndoContract;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;

class GuardedContractTest implements DriftContract, UndoContract {
  @Override
  public Resource<?> kind() {
    return new ExecKind();
  }

  @Override
  public Map<String, ?> fields(Sandbox sandbox) {
    return Map.of(
        "cmd",
        List.of("touch", sandbox.path("made")),
        "creates",
        sandbox.path("made"),
        "undocmd",
        List.of("find", sandbox.folder(), "-name", "made", "-empty", "-delete"));
  }

  @Override
  public void drift(Sandbox sandbox) throws IOException {
    Files.delete(sandbox.path("made"));
  }

  @Override
  public void edit(Sandbox sandbox) throws IOException {
    Files.writeString(sandbox.path("made"), "mine");
  }
}
