/** Tests of the Puppet GAPI, against real Puppet on test hosts. */
package dev.tend.itests.puppet;
