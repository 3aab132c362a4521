package dev.tend.resource.exec;

import dev.tend.api.kind.Resource;
import dev.tend.testkit.KindContract;
import dev.tend.testkit.Sandbox;
import java.util.List;
import java.util.Map;

class UnguardedContractTest implements KindContract {
  @Override
  public Resource<?> kind() {
    return new ExecKind();
  }

  @Override
  public Map<String, ?> fields(Sandbox sandbox) {
    return Map.of("cmd", List.of("touch", sandbox.path("made")));
  }
}
