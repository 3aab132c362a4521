package dev.tend.resource.timer;

import dev.tend.api.kind.Resource;
import dev.tend.testkit.KindContract;
import dev.tend.testkit.Sandbox;
import java.util.Map;

class TimerContractTest implements KindContract {
  @Override
  public Resource<?> kind() {
    return new TimerKind();
  }

  @Override
  public Map<String, ?> fields(Sandbox sandbox) {
    return Map.of("interval", 3600);
  }
}
