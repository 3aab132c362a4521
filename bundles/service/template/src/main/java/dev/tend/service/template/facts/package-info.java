/**
 * The facts of a host, such as its distribution and addresses, for any GAPI. It depends on the API
 * and the kit.
 */
@Export
@Version("1.1.0")
@NullMarked
package dev.tend.service.template.facts;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
