/**
 * The {@code puppet} kind, which hands a resource to Puppet itself. Depends on the API, the kit and
 * the Puppet service.
 */
@Capability(namespace = "tend.feature", name = "puppet")
@NullMarked
package dev.tend.resource.puppet;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Capability;
