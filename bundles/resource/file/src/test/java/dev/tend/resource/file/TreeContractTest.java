package dev.tend.resource.file;

import dev.tend.api.kind.Resource;
import dev.tend.testkit.DriftContract;
import dev.tend.testkit.Sandbox;
import dev.tend.testkit.UndoContract;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;

class TreeContractTest implements DriftContract, UndoContract {
  @Override
  public Resource<?> kind() {
    return new FileKind();
  }

  @Override
  public Map<String, ?> fields(Sandbox sandbox) throws IOException {
    Files.writeString(Files.createDirectories(sandbox.path("source/deep")).resolve("file"), "kept");
    return Map.of(
        "path", sandbox.path("copy") + "/", "source", sandbox.path("source"), "recurse", true);
  }

  @Override
  public void drift(Sandbox sandbox) throws IOException {
    Files.delete(sandbox.path("copy/deep/file"));
  }

  @Override
  public void edit(Sandbox sandbox) throws IOException {
    Files.writeString(sandbox.path("copy/deep/file"), "mine");
  }
}
