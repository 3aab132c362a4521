package dev.tend.resource.noop;

import dev.tend.api.kind.Cause;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Doc;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Kind;
import dev.tend.api.kind.Resource;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;

/** A resource that is always in order. */
@Component
@Kind("noop")
public final class NoopKind implements Resource<NoopKind.Spec> {
  @Doc(
      "Does nothing, and so serves as a point for edges to meet at. It logs a line when it is"
          + " notified, but never changes, so it passes no notification on.")
  public record Spec(@Doc("Free text with no effect.") Optional<String> comment) {}

  @Override
  public Finding check(Spec want, Context context) {
    if (context.cause() == Cause.REFRESH) {
      context.log().info("received a notification");
    }
    return Finding.inOrder();
  }
}
