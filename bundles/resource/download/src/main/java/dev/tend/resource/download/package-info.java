/**
 * The {@code download} kind. Depends on the API, the kit and Apache HttpClient, which it embeds.
 */
@Capability(namespace = "tend.feature", name = "archive")
@NullMarked
package dev.tend.resource.download;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Capability;
