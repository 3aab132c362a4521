package dev.tend.resource.anchor;

import dev.tend.api.kind.Resource;
import dev.tend.testkit.KindContract;
import dev.tend.testkit.Sandbox;
import java.util.Map;

class AnchorContractTest implements KindContract {
  @Override
  public Resource<?> kind() {
    return new AnchorKind();
  }

  @Override
  public Map<String, ?> fields(Sandbox sandbox) {
    return Map.of("value", "shared");
  }
}
