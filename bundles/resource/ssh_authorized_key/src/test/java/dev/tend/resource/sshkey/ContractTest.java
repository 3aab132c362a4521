package dev.tend.resource.sshkey;

import dev.tend.api.kind.Resource;
import dev.tend.testkit.DriftContract;
import dev.tend.testkit.Sandbox;
import dev.tend.testkit.UndoContract;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;

class ContractTest implements DriftContract, UndoContract {
  static final String KEY = "AAAAC3NzaC1lZDI1NTE5AAAAI" + "A".repeat(43);

  @Override
  public Resource<?> kind() {
    return new AuthorizedKeyKind();
  }

  @Override
  public Map<String, ?> fields(Sandbox sandbox) {
    return Map.of("file", sandbox.path(".ssh/keys"), "key", KEY, "options", List.of("no-pty"));
  }

  @Override
  public void drift(Sandbox sandbox) throws IOException {
    Files.writeString(sandbox.path(".ssh/keys"), "ssh-ed25519 " + KEY + " mine\n");
  }

  @Override
  public void edit(Sandbox sandbox) throws IOException {
    drift(sandbox);
  }
}
