package dev.tend.resource.kv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.kind.Resource;
import dev.tend.api.world.World;
import dev.tend.engine.Observer;
import dev.tend.engine.WorldChoice;
import dev.tend.engine.embed.EmbeddedEngine;
import dev.tend.engine.internal.InternalEngine;
import dev.tend.engine.internal.WorldAdmin;
import dev.tend.testkit.DriftContract;
import dev.tend.testkit.Sandbox;
import dev.tend.testkit.UndoContract;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

class KvContractTest implements DriftContract, UndoContract {
  @Override
  public Resource<?> kind() {
    return new KvKind();
  }

  @Override
  public Map<String, ?> fields(Sandbox sandbox) {
    return Map.of("key", "stage", "value", 10, "skiplessthan", true);
  }

  @Override
  public void drift(Sandbox sandbox) throws Exception {
    try (EmbeddedEngine tend = EmbeddedEngine.builder().build();
        WorldAdmin desk = visit(tend, sandbox)) {
      World world = desk.world();
      assertThat(world.compareAndSetEntry("stage", Optional.of("10"), Optional.of("9"))).isTrue();
    }
  }

  @Override
  public Object state(Sandbox sandbox) throws Exception {
    try (EmbeddedEngine tend = EmbeddedEngine.builder().build();
        WorldAdmin desk = visit(tend, sandbox)) {
      return desk.entries();
    }
  }

  @Override
  public void edit(Sandbox sandbox) throws Exception {
    drift(sandbox);
  }

  @Override
  public Object substance(Sandbox sandbox) throws Exception {
    return state(sandbox);
  }

  private static WorldAdmin visit(EmbeddedEngine tend, Sandbox sandbox) throws Exception {
    Path prefix = sandbox.privateFolder().resolve("../../..").normalize();
    return ((InternalEngine) tend.engine())
        .visit(WorldChoice.LOCAL, prefix, Optional.empty(), new Observer() {});
  }
}
