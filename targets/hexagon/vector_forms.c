/* HVX. Offsets count whole vectors, and cannot be extended. */
#include "hexagon.h"

// clang-format off
#define AT      "({r:int}{?+#{s4}?})"
#define STEPPED "({m:int}++#{s3})"

/* Elementwise: the letters are the types of the result and of the sources. */
#define SAME(t)        "{w:vec}." t " = <op>({r:vec}." t ",{r:vec}." t ")"
#define SAME_PAIRS(t)  "{w:vecpair}." t " = <op>({r:vecpair}." t ",{r:vecpair}." t ")"
#define WIDENS(to, t)  "{w:vecpair}." to " = <op>({r:vec}." t ",{r:vec}." t ")"
#define NARROWS(to, t) "{w:vec}." to " = <op>({r:vec}." t ",{r:vec}." t ")"
#define BY_WORD(t)     "{w:vec}." t " = <op>({r:vec}." t ",{r:int})"
#define COMPARES(t)    "{w:vecpred} = vcmp.<op>({r:vec}." t ",{r:vec}." t ")"

const sw_form_row sw_hexagon_vector_forms[] = {
    {"V6_vL32b_ai=vmem V6_vL32Ub_ai=vmemu",   "{w:vec} = <op>" AT},
    {"V6_vL32b_nt_ai",                        "{w:vec} = vmem" AT ":nt"},
    {"V6_vL32b_pi=vmem V6_vL32Ub_pi=vmemu",   "{w:vec} = <op>" STEPPED},
    {"V6_vL32b_ppu",                          "{w:vec} = vmem({m:int}++{r:mod})"},
    {"V6_vS32b_ppu",                          "vmem({m:int}++{r:mod}) = {r:vec}"},
    {"V6_vL32b_pred_ai= V6_vL32b_npred_ai=!", "if (<op>{r:pred}) {m:vec} = vmem" AT},
    {"V6_vS32b_ai=vmem V6_vS32Ub_ai=vmemu",   "<op>" AT " = {r:vec}"},
    {"V6_vS32b_nt_ai",                        "vmem" AT ":nt = {r:vec}"},
    {"V6_vS32b_pi=vmem V6_vS32Ub_pi=vmemu",   "<op>" STEPPED " = {r:vec}"},
    {"V6_vS32b_new_ai",                       "vmem" AT " = {r:vec}.new"},
    {"V6_vS32b_nt_new_ai",                    "vmem" AT ":nt = {r:vec}.new"},
    {"V6_vS32b_pred_ai= V6_vS32b_npred_ai=!",           "if (<op>{r:pred}) vmem" AT " = {r:vec}"},
    {"V6_vS32Ub_pred_ai= V6_vS32Ub_npred_ai=!",         "if (<op>{r:pred}) vmemu" AT " = {r:vec}"},
    {"V6_vS32b_nt_pred_ai= V6_vS32b_nt_npred_ai=!",     "if (<op>{r:pred}) vmem" AT ":nt = {r:vec}"},
    {"V6_vS32b_qpred_ai= V6_vS32b_nqpred_ai=!",         "if (<op>{r:vecpred}) vmem" AT " = {r:vec}"},
    {"V6_vS32b_nt_qpred_ai= V6_vS32b_nt_nqpred_ai=!",   "if (<op>{r:vecpred}) vmem" AT ":nt = {r:vec}"},
    {"V6_vS32b_pred_pi= V6_vS32b_npred_pi=!",           "if (<op>{r:pred}) vmem" STEPPED " = {r:vec}"},
    {"V6_vS32b_qpred_pi= V6_vS32b_nqpred_pi=!",         "if (<op>{r:vecpred}) vmem" STEPPED " = {r:vec}"},

    {"V6_vassign",   "{w:vec} = {r:vec}", NULL, SW_MOVE},
    {"V6_vassignp",  "{w:vecpair} = {r:vecpair}", NULL, SW_MOVE},
    {"V6_vcombine",  "{w:vecpair} = vcombine({r:vec},{r:vec})", NULL, SW_COMBINE},
    {"V6_vd0",       "{w:vec} = #0", NULL, SW_RECOMPUTABLE | SW_CHEAP},
    {"V6_vcmov= V6_vncmov=!", "if (<op>{r:pred}) {m:vec} = {r:vec}"},
    {"V6_lvsplatw",  "{w:vec} = vsplat({r:int})"},
    {"V6_lvsplath=h V6_lvsplatb=b", "{w:vec}.<op> = vsplat({r:int})"},
    {"V6_extractw",  "{w:int} = vextract({r:vec},{r:int})"},
    {"V6_extractw_alt", "{w:int}.w = vextract({r:vec},{r:int})"},
    {"V6_vinsertwr", "{m:vec}.w = vinsert({r:int})"},
    {"V6_vshuff=vshuff V6_vtran2x2_map=vtrans2x2 V6_vdeal=vdeal", "<op>({m:vec},{m:vec},{r:int})"},
    {"V6_vror",      "{w:vec} = vror({r:vec},{r:int})"},
    {"V6_valignbi=valign V6_vlalignbi=vlalign", "{w:vec} = <op>({r:vec},{r:vec},#{u3})"},
    {"V6_valignb=valign V6_vlalignb=vlalign",   "{w:vec} = <op>({r:vec},{r:vec},{r:low})"},
    {"V6_vshuffvdd=vshuff V6_vdealvdd=vdeal",   "{w:vecpair} = <op>({r:vec},{r:vec},{r:low})"},
    {"V6_vmux",      "{w:vec} = vmux({r:vecpred},{r:vec},{r:vec})"},
    {"V6_vswap",     "{w:vecpair} = vswap({r:vecpred},{r:vec},{r:vec})"},
    {"V6_vshuffb=vshuff V6_vdealb=vdeal", "{w:vec}.b = <op>({r:vec}.b)"},
    {"V6_vshuffh=vshuff V6_vdealh=vdeal", "{w:vec}.h = <op>({r:vec}.h)"},

    {"V6_vand=vand V6_vor=vor V6_vxor=vxor V6_vdelta=vdelta V6_vrdelta=vrdelta",
                                                          "{w:vec} = <op>({r:vec},{r:vec})"},
    {"V6_vnot",                                           "{w:vec} = vnot({r:vec})"},
    {"V6_vaddb=vadd V6_vsubb=vsub",                       SAME("b")},
    {"V6_vmaxub=vmax V6_vminub=vmin V6_vavgub=vavg V6_vabsdiffub=vabsdiff", SAME("ub")},
    {"V6_vaddh=vadd V6_vsubh=vsub V6_vmaxh=vmax V6_vminh=vmin V6_vavgh=vavg V6_vmpyih=vmpyi "
     "V6_vaslhv=vasl V6_vasrhv=vasr",                     SAME("h")},
    {"V6_vaddw=vadd V6_vsubw=vsub V6_vmaxw=vmax V6_vminw=vmin V6_vavgw=vavg V6_vaslwv=vasl "
     "V6_vasrwv=vasr V6_vlsrwv=vlsr",                     SAME("w")},
    {"V6_vaddubsat=vadd V6_vsububsat=vsub",               SAME("ub") ":sat"},
    {"V6_vaddhsat=vadd V6_vsubhsat=vsub",                 SAME("h") ":sat"},
    {"V6_vaddwsat=vadd V6_vsubwsat=vsub",                 SAME("w") ":sat"},
    {"V6_vaddh_dv=vadd V6_vsubh_dv=vsub",                 SAME_PAIRS("h")},
    {"V6_vaddw_dv=vadd V6_vsubw_dv=vsub",                 SAME_PAIRS("w")},
    {"V6_vabsh=h V6_vabsw=w",                             "{w:vec}.<op> = vabs({r:vec}.<op>)"},
    {"V6_vaslh=vasl V6_vasrh=vasr",                       BY_WORD("h")},
    {"V6_vaslw=vasl V6_vasrw=vasr",                       BY_WORD("w")},
    {"V6_vlsrh=vlsr",                                     BY_WORD("uh")},
    {"V6_vlsrw=vlsr",                                     BY_WORD("uw")},
    {"V6_vaddubh=vadd V6_vsububh=vsub",                   WIDENS("h", "ub")},
    {"V6_vaddhw=vadd V6_vsubhw=vsub V6_vmpyhv=vmpy",      WIDENS("w", "h")},
    {"V6_vmpyubv=vmpy",                                   WIDENS("uh", "ub")},
    {"V6_vpackeb=vpacke V6_vpackob=vpacko",               NARROWS("b", "h")},
    {"V6_vpackeh=vpacke V6_vpackoh=vpacko",               NARROWS("h", "w")},
    {"V6_vsathub=vsat",                                   NARROWS("ub", "h")},
    {"V6_vsatwh=vsat",                                    NARROWS("h", "w")},
    {"V6_vmaxuh=vmax V6_vminuh=vmin V6_vavguh=vavg",      SAME("uh")},
    {"V6_vasrwhsat",                                      "{w:vec}.h = vasr({r:vec}.w,{r:vec}.w,{r:low}):sat"},
    {"V6_vmpyiewuh",                                      "{w:vec}.w = vmpyie({r:vec}.w,{r:vec}.uh)"},
    {"V6_vmpyiewuh_acc",                                  "{m:vec}.w += vmpyie({r:vec}.w,{r:vec}.uh)"},
    {"V6_vmpyieoh",                                       "{w:vec}.w = vmpyieo({r:vec}.h,{r:vec}.h)"},
    {"V6_vdmpyhb",                                        "{w:vec}.w = vdmpy({r:vec}.h,{r:int}.b)"},
    {"V6_vmpybus",                                        "{w:vecpair}.h = vmpy({r:vec}.ub,{r:int}.b)"},
    {"V6_vunpackub=vunpack V6_vzb=vzxt",                  "{w:vecpair}.uh = <op>({r:vec}.ub)"},
    {"V6_vunpackh=vunpack V6_vsh=vsxt",                   "{w:vecpair}.w = <op>({r:vec}.h)"},
    {"V6_vmpyiwb=b V6_vmpyiwh=h",                         "{w:vec}.w = vmpyi({r:vec}.w,{r:int}.<op>)"},
    {"V6_vmpyiwb_acc=b V6_vmpyiwh_acc=h",                 "{m:vec}.w += vmpyi({r:vec}.w,{r:int}.<op>)"},
    {"V6_vmpyhv_acc",                                     "{m:vecpair}.w += vmpy({r:vec}.h,{r:vec}.h)"},
    {"V6_vrmpyub",                                        "{w:vec}.uw = vrmpy({r:vec}.ub,{r:int}.ub)"},
    {"V6_vrmpyub_acc",                                    "{m:vec}.uw += vrmpy({r:vec}.ub,{r:int}.ub)"},

    {"V6_veqb=eq V6_vgtb=gt", COMPARES("b")},
    {"V6_veqh=eq V6_vgth=gt", COMPARES("h")},
    {"V6_veqw=eq V6_vgtw=gt", COMPARES("w")},
    {"V6_vgtub=gt",           COMPARES("ub")},
    {"V6_vgtuh=gt",           COMPARES("uh")},
    {"V6_vgtuw=gt",           COMPARES("uw")},
    {"V6_pred_and=and V6_pred_or=or V6_pred_xor=xor", "{w:vecpred} = <op>({r:vecpred},{r:vecpred})"},
    {"V6_pred_not",           "{w:vecpred} = not({r:vecpred})"},
    {"V6_pred_scalar2",       "{w:vecpred} = vsetq({r:int})"},
    {"V6_vandvrt",            "{w:vecpred} = vand({r:vec},{r:int})"},
    {"V6_vandqrt",            "{w:vec} = vand({r:vecpred},{r:int})"},
    {"V6_vaddwq= V6_vaddwnq=!", "if (<op>{r:vecpred}) {m:vec}.w += {r:vec}.w"},
    END
};
