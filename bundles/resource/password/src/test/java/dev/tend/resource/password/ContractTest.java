package dev.tend.resource.password;

import dev.tend.api.kind.Resource;
import dev.tend.testkit.DriftContract;
import dev.tend.testkit.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;

class ContractTest implements DriftContract {
  @Override
  public Resource<?> kind() {
    return new Password();
  }

  @Override
  public Map<String, ?> fields(Sandbox sandbox) {
    return Map.of("saved", true, "checkrecovery", true);
  }

  @Override
  public void drift(Sandbox sandbox) throws IOException {
    Files.writeString(sandbox.privateFolder().resolve(StateFile.NAME), "spoiled");
  }
}
