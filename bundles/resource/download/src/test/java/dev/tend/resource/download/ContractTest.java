package dev.tend.resource.download;

import dev.tend.api.kind.Resource;
import dev.tend.testkit.DriftContract;
import dev.tend.testkit.Sandbox;
import dev.tend.testkit.UndoContract;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;

class ContractTest implements DriftContract, UndoContract {
  @AutoClose private final TestWebServer server = new TestWebServer();

  ContractTest() throws IOException {}

  @Override
  public Resource<?> kind() {
    return new DownloadKind(Map.of());
  }

  @Override
  public Map<String, ?> fields(Sandbox sandbox) throws IOException {
    Files.writeString(sandbox.path("file"), "from before");
    return Map.of("path", sandbox.path("file"), "url", server.url(), "mode", "0600");
  }

  @Override
  public void drift(Sandbox sandbox) throws IOException {
    Files.writeString(sandbox.path("file"), "spoiled");
  }

  @Override
  public void edit(Sandbox sandbox) throws IOException {
    drift(sandbox);
  }
}
