/** What a front end that produces graphs implements. Start at {@link dev.tend.api.gapi.Gapi}. */
@Export
@Version("1.1.0")
@NullMarked
package dev.tend.api.gapi;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
