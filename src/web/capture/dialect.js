// WebGL 2 takes less GLSL ES 1.00 than OpenGL ES does: no derivatives, no explicit levels and only
// simple loops. All of that is in 3.00, so such a shader is respelt, word for word, as engines do.

/** Goes before a name that 1.00 leaves free and 3.00 does not. */
const ESCAPE = "pixelproof_es1_";

const TAKEN_IN_300 = new Set(
  `layout centroid smooth case uint uvec2 uvec3 uvec4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4
   mat4x2 mat4x3 mat4x4 coherent restrict readonly writeonly resource noperspective patch sample
   subroutine common partition active filter sinh cosh tanh asinh acosh atanh trunc round roundEven
   modf isnan isinf floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat packSnorm2x16
   unpackSnorm2x16 packUnorm2x16 unpackUnorm2x16 packHalf2x16 unpackHalf2x16 outerProduct transpose
   determinant inverse texture textureSize textureProj textureLod textureOffset texelFetch
   texelFetchOffset textureProjOffset textureLodOffset textureProjLod textureProjLodOffset
   textureGrad textureGradOffset textureProjGrad textureProjGradOffset`.split(/\s+/),
);

const RESPELT = new Map(
  Object.entries({
    attribute: "in",
    texture2D: "texture",
    texture2DProj: "textureProj",
    texture2DLod: "textureLod",
    texture2DLodEXT: "textureLod",
    texture2DProjLod: "textureProjLod",
    texture2DProjLodEXT: "textureProjLod",
    texture2DGradEXT: "textureGrad",
    texture2DProjGradEXT: "textureProjGrad",
    gl_FragColor: "pixelproof_color[0]",
    gl_FragData: "pixelproof_color",
    __VERSION__: "100",
    // Macros that must still be defined as 1.
    GL_OES_standard_derivatives: "GL_ES",
    GL_EXT_shader_texture_lod: "GL_ES",
  }),
);

const VERSION_LINE = /^[ \t]*#[ \t]*version[ \t]+(\d+).*/m;

const withoutComments = (source) =>
  source.replace(/\/\/(?:\\\r?\n|[^\r\n])*|\/\*[^]*?\*\//g, (comment) =>
    comment.replace(/[^\n]+/g, " "),
  );

const isVersion100 = (source) => (VERSION_LINE.exec(source)?.[1] ?? "100") === "100";

/** Whether WebGL 2 would refuse the source or, worse, quietly take another `#ifdef` branch. */
const needsExtension = (source) =>
  /\b(GL_OES_standard_derivatives|GL_EXT_shader_texture_lod)\b/.test(source);

/** Browsers want `#version` on the very first line, where drivers allow comments before it. */
const forBrowser = (source) => withoutComments(source).replace(/^\s+(?=#[ \t]*version)/, "");

function asVersion300(source, isFragment) {
  const respell = (word) => {
    if (word === "varying") return isFragment ? "in" : "out";
    return RESPELT.get(word) ?? (TAKEN_IN_300.has(word) ? ESCAPE + word : word);
  };
  const body = source
    .replace(VERSION_LINE, "")
    .replace(/^[ \t]*#[ \t]*extension\b.*/gm, "")
    .replace(/\w+/g, respell);
  const output = isFragment ? "out mediump vec4 pixelproof_color[1];\n" : "";
  // In 3.00 only the stage that writes a varying may call it invariant.
  const legal = isFragment ? body.replace(/\binvariant\s+(?=in\b)|\binvariant\b[^;]*;/g, "") : body;
  return `#version 300 es\n${output}#line 1\n${legal}`;
}

/** The name in the shader as it was written, for one that the driver reports. */
const originalName = (name) => name.replaceAll(ESCAPE, "");
