package dev.tend.resource.noop;

import dev.tend.api.kind.Resource;
import dev.tend.testkit.KindContract;
import dev.tend.testkit.Sandbox;
import java.util.Map;

class NoopContractTest implements KindContract {
  @Override
  public Resource<?> kind() {
    return new NoopKind();
  }

  @Override
  public Map<String, ?> fields(Sandbox sandbox) {
    return Map.of();
  }
}
