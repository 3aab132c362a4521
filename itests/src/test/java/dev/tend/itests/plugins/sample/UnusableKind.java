package dev.tend.itests.plugins.sample;

import dev.tend.api.kind.Context;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Kind;
import dev.tend.api.kind.Resource;
import org.osgi.service.component.annotations.Component;

/** A kind with a field that no graph could fill. */
@Component
@Kind("stamp")
public final class UnusableKind implements Resource<UnusableKind.Spec> {
  /** The fields. */
  public record Spec(Thread worker) {}

  @Override
  public Finding check(Spec want, Context context) {
    return Finding.inOrder();
  }
}
