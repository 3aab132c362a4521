package dev.tend.engine.bind;

import dev.tend.api.kind.Context;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Past;
import dev.tend.api.kind.Provider;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Uids;
import dev.tend.api.kind.Watches;
import java.util.List;

/** A kind together with one resource's fields. */
public final class Bound<S extends Record> {
  private final Resource<S> resource;
  private final S want;
  private final Secrets secrets;

  Bound(Resource<S> resource, S want, Secrets secrets) {
    this.resource = resource;
    this.want = want;
    this.secrets = secrets;
  }

  public Finding check(Context context) throws Exception {
    return resource.check(want, context);
  }

  public Finding undo(Past past, Context context) throws Exception {
    return resource.undo(want, past, context);
  }

  public List<Provider<?>> providers() {
    return resource.providers(want);
  }

  public void watch(Watches watches) throws Exception {
    resource.watch(want, watches);
  }

  public Uids uids() {
    return resource.uids(want);
  }

  public Secrets secrets() {
    return secrets;
  }
}
