/** The {@code puppet} kind, which hands a resource to Puppet itself. */
@NullMarked
package dev.tend.resource.puppet;

import org.jspecify.annotations.NullMarked;
