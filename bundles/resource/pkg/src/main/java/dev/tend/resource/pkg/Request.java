package dev.tend.resource.pkg;

import dev.tend.api.kind.Context;
import java.util.Optional;

/**
 * One resource's part in a transaction.
 *
 * @param name the package's {@linkplain Inventory#key key}
 * @param trail where to note the other packages that come and go, if it may be undone
 */
record Request(
    String name, State state, boolean untrusted, Optional<Trail> trail, Context context) {}
