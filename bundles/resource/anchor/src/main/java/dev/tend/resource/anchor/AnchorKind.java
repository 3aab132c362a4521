package dev.tend.resource.anchor;

import dev.tend.api.Bytes;
import dev.tend.api.kind.Cause;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Default;
import dev.tend.api.kind.Doc;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Kind;
import dev.tend.api.kind.Output;
import dev.tend.api.kind.Resource;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** A meeting point that passes refreshes on. */
@Component
@Kind("anchor")
public final class AnchorKind implements Resource<AnchorKind.Spec> {
  private static final String VALUE = "value";

  @Doc(
      "A point for edges to meet at. Unlike noop, it counts as changed when it is notified, and so"
          + " passes the notification on.")
  public record Spec(@Doc("Text for other resources to refer to.") @Default("") String value) {}

  @Override
  public Finding check(Spec want, Context context) {
    Bytes value = Bytes.utf8(want.value());
    if (context.cause() == Cause.REFRESH) {
      return Finding.change(Change.Verb.REFRESH, List.of(), () -> context.publish(VALUE, value))
          .always();
    }
    context.publish(VALUE, value);
    return Finding.inOrder();
  }

  @Override
  public List<Output> outputs() {
    return List.of(new Output(VALUE, "The field of that name.", Output.Storage.OBSERVED));
  }
}
