/** What a hazard runs on: a real filter or a broken twin, behind one interface. */
package io.bloomline.stress.subject;
