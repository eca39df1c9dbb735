// Pieces of FBX in text.
#ifndef VB_TESTS_FBX_DOCUMENT_H
#define VB_TESTS_FBX_DOCUMENT_H

#include "formats/load.h"

#define P(name, values) "P: \"" name "\", \"\", \"\", \"\"," values "\n"
#define PROPERTIES(list) "Properties70: {\n" list "}\n"
#define ARRAY(name, count, numbers) name ": *" #count " {\na: " numbers "\n}\n"
#define OBJECT(class, id, subclass, body) class ": " #id ", \"" class "::n" #id "\", \"" subclass "\" {\n" body "}\n"
#define MODEL(id, properties) OBJECT("Model", id, "Mesh", PROPERTIES(properties))
#define OO(part, owner) "C: \"OO\"," #part "," #owner "\n"
#define OP(part, owner, property) "C: \"OP\"," #part "," #owner ", \"" property "\"\n"

// Its corners are the three axes.
#define TRIANGLE(layers)          \
    OBJECT("Geometry", 1, "Mesh", \
           layers ARRAY("Vertices", 9, "1,0,0,0,1,0,0,0,1") ARRAY("PolygonVertexIndex", 3, "0,1,-3"))
#define METRES P("UnitScaleFactor", "100")

static inline void write_fbx(const char *path, const char *settings, const char *objects, const char *connections) {
    char *text = vb_format(
        NULL,
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nGlobalSettings: {\n" PROPERTIES(
            "%s") "}\nObjects: {\n%s}\nConnections: {\n%s}\n",
        settings, objects, connections);
    write_text(path, text);
    free(text);
}

static inline vb_scene *load_fbx(const char *objects, const char *connections) {
    write_fbx("a.fbx", METRES, objects, connections);
    return load_under(NULL, "a.fbx");
}

#endif
