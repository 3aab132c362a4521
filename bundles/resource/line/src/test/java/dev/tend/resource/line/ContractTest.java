package dev.tend.resource.line;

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
    return new LineKind();
  }

  @Override
  public Map<String, ?> fields(Sandbox sandbox) throws IOException {
    Files.writeString(sandbox.path("conf"), "# mine\r\nport 22\r\nlast");
    return Map.of("file", sandbox.path("conf"), "content", "port 2222", "match", "^port ");
  }

  @Override
  public void drift(Sandbox sandbox) throws IOException {
    Files.writeString(sandbox.path("conf"), "port 23\n");
  }

  @Override
  public void edit(Sandbox sandbox) throws IOException {
    drift(sandbox);
  }
}
