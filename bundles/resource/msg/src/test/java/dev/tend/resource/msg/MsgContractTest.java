package dev.tend.resource.msg;

import dev.tend.api.kind.Resource;
import dev.tend.testkit.KindContract;
import dev.tend.testkit.Sandbox;
import java.util.Map;

class MsgContractTest implements KindContract {
  @Override
  public Resource<?> kind() {
    return new MsgKind();
  }

  @Override
  public Map<String, ?> fields(Sandbox sandbox) {
    return Map.of("body", "hello");
  }
}
