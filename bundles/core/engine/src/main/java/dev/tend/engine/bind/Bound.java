package dev.tend.engine.bind;

import dev.tend.api.kind.Context;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Uids;
import dev.tend.api.kind.Watches;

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
