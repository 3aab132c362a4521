package dev.tend.resource.password;

import dev.tend.api.kind.Resource;
import dev.tend.testkit.DriftContract;
import dev.tend.testkit.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;

class PasswordContractTest implements DriftContract {
  @Override
  public Resource<?> kind() {
    return new PasswordKind();
  }

  @Override
  public Map<String, ?> fields(Sandbox sandbox) {
    return Map.of("saved", true, "checkrecovery", true);
  }

  @Override
  public void drift(Sandbox sandbox) throws IOException {
    Files.writeString(sandbox.privateFolder().resolve(PasswordFile.NAME), "spoiled");
  }
}
