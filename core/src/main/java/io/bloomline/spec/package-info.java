/** What the filters need to know about a spec beyond its public methods. */
package io.bloomline.spec;
