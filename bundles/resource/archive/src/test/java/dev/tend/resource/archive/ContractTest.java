package dev.tend.resource.archive;

import dev.tend.api.kind.Resource;
import dev.tend.testkit.DriftContract;
import dev.tend.testkit.Sandbox;
import dev.tend.testkit.UndoContract;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;

class ContractTest implements DriftContract, UndoContract {
  @Override
  public Resource<?> kind() {
    return new ArchiveKind();
  }

  @Override
  public Map<String, ?> fields(Sandbox sandbox) throws IOException {
    Files.writeString(Files.createDirectory(sandbox.path("app")).resolve("conf"), "from before");
    Files.write(
        sandbox.path("app.tar"),
        new TarBuilder()
            .file("conf", "new")
            .file("lib/deep/code", "code")
            .special("link", '2', "conf")
            .bytes());
    return Map.of("path", sandbox.path("app"), "source", sandbox.path("app.tar"));
  }

  @Override
  public void drift(Sandbox sandbox) throws IOException {
    Files.delete(sandbox.path("app/lib/deep/code"));
  }

  @Override
  public void edit(Sandbox sandbox) throws IOException {
    Files.writeString(sandbox.path("app/lib/deep/code"), "mine");
  }
}
