/* Hexagon's arithmetic and control instructions, and the variables that all of its forms share.
 * A form has the name of LLVM's opcode. Where only classes tell forms apart, words come first. */
#include "hexagon.h"

// clang-format off
const sw_choice_row sw_hexagon_choices[] = {
    /* The sense of a predicate: an old one, one made in this packet, or either. */
    {"<old>",  "t",    "if ({r:pred}) ",      .predicated = true},
    {"<old>",  "f",    "if (!{r:pred}) ",     .predicated = true},
    {"<new>",  "tnew", "if ({r:pred}.new) ",  .predicated = true},
    {"<new>",  "fnew", "if (!{r:pred}.new) ", .predicated = true},
    {"<if>",   "<old>", "<old>"},
    {"<if>",   "<new>", "<new>"},
    {"<hint>", "",     ":nt"},
    {"<hint>", "pt",   ":t"},
    /* What becomes of the old value of the result. */
    {"<acc>",  "_acc", "+="},
    {"<acc>",  "_nac", "-="},
    {"<bit>",  "_and", "&="},
    {"<bit>",  "_or",  "|="},
    {"<any>",  "",     "<acc>"},
    {"<any>",  "",     "<bit>"},
    {"<x>",    "l",    "l"},
    {"<x>",    "h",    "h"},
    {"<y>",    "l",    "l"},
    {"<y>",    "h",    "h"},
    END
};

#define WORDS    "({r:int},{r:int})"
#define PAIRS    "({r:pair},{r:pair})"

const sw_form_row sw_hexagon_scalar_forms[] = {
    /* Control. A typed frame is read and emits nothing, since the printer makes its own. */
    {"J2_jump",            "jump {label}", "w:pc", JUMP},
    {"J2_jump<if>.plain",  "<if>jump {label}", "w:pc", SW_BRANCH},
    {"J2_jump<if><hint>",  "<if>jump<hint> {label}", "w:pc", SW_BRANCH},
    {"J2_jumprz=!= J2_jumprnz=== J2_jumprgtez=>= J2_jumprltez=<=",
                           "if ({r:int}<op>#0) jump<hint> {label}", "w:pc", SW_BRANCH},
    {"PS_jmpret",          "jumpr r31", "r:r31", RETURN},
    {"PS_jmpret.lr",       "jumpr lr", "r:r31", RETURN},
    {"PS_jmprett",         "if ({r:pred}) jumpr r31", "r:r31", SW_BRANCH | SW_RETURN,
                           "if ({0}) jump {label}"},
    {"PS_jmpretf",         "if (!{r:pred}) jumpr r31", "r:r31", SW_BRANCH | SW_RETURN,
                           "if (!{0}) jump {label}"},
    {"PS_jmprett.nt= PS_jmpretf.nt=!", "if (<op>{r:pred}) jumpr:nt r31", "r:r31",
                           SW_BRANCH | SW_RETURN, "if (<op>{0}) jump {label}"},
    {"J2_jumpr",           "jumpr {r:int}", "w:pc", JUMP},
    {"J2_jumpr<old>",      "<old>jumpr {r:int}", "w:pc", SW_BRANCH},
    {"J2_call",            "call {symbol}", "w:r31", SW_CALL},
    {"J2_call<old>",       "<old>call {symbol}", "w:r31", SW_CALL},
    {"J2_callr",           "callr {r:int}", "w:r31", SW_CALL},
    {"J2_trap0",           "trap0(#{u8})", "r:r6", SW_CALL},
    {"prologue",           "allocframe(#{u11:3})", .code = ""},
    {"prologue.raw",       "allocframe(r29,#{u11:3}):raw", .code = ""},
    {"epilogue.raw",       "r31:30 = deallocframe(r30):raw", .code = ""},
    {"L4_return.raw",      "r31:30 = dealloc_return(r30):raw", "r:r31", RETURN, "jumpr r31"},
    {"epilogue",           "deallocframe", .code = ""},
    {"L4_return",          "dealloc_return", "r:r31", RETURN, "jumpr r31"},
    {"A2_nop=nop Y2_barrier=barrier", "<op>"},
    /* Spill code may put a loop's start out of reach, so its address is always extended. */
    {"J2_loop0r", "loop0({label},{r:int})", "w:sa0 w:lc0", 0, "loop0(##{0},{1})"},
    {"J2_loop1r", "loop1({label},{r:int})", "w:sa1 w:lc1", 0, "loop1(##{0},{1})"},
    {"J2_loop0i", "loop0({label},#{u10})", "w:sa0 w:lc0", 0, "loop0(##{0},#{1})"},
    {"J2_loop1i", "loop1({label},#{u10})", "w:sa1 w:lc1", 0, "loop1(##{0},#{1})"},
    {"ENDLOOP0",  "endloop0", "r:sa0 m:lc0", SW_BRANCH, "{{ nop; nop }}:endloop0"},
    {"ENDLOOP1",  "endloop1", "r:sa1 m:lc1", SW_BRANCH, "{{ nop; nop; nop }}:endloop1"},

    /* Transfers and constants. */
    {"A2_tfr",        "{w:int} = {r:int}", NULL, SW_MOVE},
    {"A2_tfrp",       "{w:pair} = {r:pair}", NULL, SW_MOVE},
    {"C2_tfrpr",      "{w:int} = {r:pred}"},
    {"C2_tfrrp",      "{w:pred} = {r:int}"},
    {"C2_pxfer_map",  "{w:pred} = {r:pred}", NULL, SW_MOVE},
    {"A2_tfrrcr",     "{w:mod} = {r:int}"},
    {"A2_tfrcrr",     "{w:int} = {r:mod}"},
    {"A2_tfrsi",      "{w:int} = #{s16+}", NULL, CONSTANT},
    {"A2_tfrpi",      "{w:pair} = #{s8}", NULL, CONSTANT, "{0} = #{1}"},
    {"CONST64",       "{w:pair} = #{-0x8000000000000000..0x7fffffffffffffff}", NULL, SW_RECOMPUTABLE,
                      "{0.lo} = ##({1})&0xffffffff; {0.hi} = ##(({1})>>32)&0xffffffff"},
    {"A2_tfril=l A2_tfrih=h", "{m:int}.<op> = #{u16}"},
    {"A2_tfr<if>",    "<if>{w:int} = {r:int}"},
    {"A2_tfrp<if>",   "<if>{w:pair} = {r:pair}"},
    {"C2_cmovei<old>", "<old>{w:int} = #{s12+}"},
    {"C2_cmovenewit=if~({r:pred}.new) C2_cmovenewif=if~(!{r:pred}.new)", "<op> {m:int} = #{s12+}"},
    {"A2_combinew",   "{w:pair} = combine" WORDS, NULL, SW_COMBINE},
    {"A2_combineii",  "{w:pair} = combine(#{s8+},#{s8})", NULL, CONSTANT},
    {"A4_combineii",  "{w:pair} = combine(#{s8},#{u6+})", NULL, CONSTANT},
    {"A4_combineir",  "{w:pair} = combine(#{s8+},{r:int})"},
    {"A4_combineri",  "{w:pair} = combine({r:int},#{s8+})"},
    {"A2_combine_<x><y>", "{w:int} = combine({r:int}.<x>,{r:int}.<y>)"},
    {"C2_mux",        "{w:int} = mux({r:pred},{r:int},{r:int})"},
    {"C2_muxir",      "{w:int} = mux({r:pred},{r:int},#{s8+})"},
    {"C2_muxri",      "{w:int} = mux({r:pred},#{s8+},{r:int})"},
    {"C2_muxii",      "{w:int} = mux({r:pred},#{s8+},#{s8})"},
    {"C2_vmux",       "{w:pair} = vmux({r:pred},{r:pair},{r:pair})"},

    /* Words. */
    {"A2_add=add A2_sub=sub A2_and=and A2_or=or A2_xor=xor A2_max=max A2_min=min A2_maxu=maxu "
     "A2_minu=minu M2_mpyi=mpyi M2_mpyui=mpyui M2_mpy_up=mpy M2_mpyu_up=mpyu S2_asl_r_r=asl "
     "S2_asr_r_r=asr S2_lsl_r_r=lsl S2_lsr_r_r=lsr S2_setbit_r=setbit S2_clrbit_r=clrbit "
     "S2_togglebit_r=togglebit A2_svaddh=vaddh A2_svsubh=vsubh A2_svavgh=vavgh",
                      "{w:int} = <op>" WORDS},
    {"A2_addsat=add A2_subsat=sub", "{w:int} = <op>" WORDS ":sat", "w:usr_ovf"},
    {"A4_andn=and A4_orn=or",       "{w:int} = <op>({r:int},~{r:int})"},
    {"A2_addi",                     "{w:int} = add({r:int},#{s16+})"},
    {"A2_subri",                    "{w:int} = sub(#{s10+},{r:int})"},
    {"A2_subi",                     "{w:int} = sub({r:int},#{-32767..32768})",
                                    .code = "{0} = add({1},#-({2}))"},
    {"A2_andir=and A2_orir=or",     "{w:int} = <op>({r:int},#{s10+})"},
    {"S2_asl_i_r=asl S2_asr_i_r=asr S2_lsr_i_r=lsr S6_rol_i_r=rol S2_setbit_i=setbit "
     "S2_clrbit_i=clrbit S2_togglebit_i=togglebit", "{w:int} = <op>({r:int},#{u5})"},
    {"S4_lsli",                     "{w:int} = lsl(#{s6},{r:int})"},
    {"A2_neg=neg A2_not=not A2_abs=abs A2_sxtb=sxtb A2_sxth=sxth A2_zxtb=zxtb A2_zxth=zxth "
     "A2_aslh=aslh A2_asrh=asrh A2_swiz=swiz S2_brev=brev S2_cl0=cl0 S2_cl1=cl1 S2_ct0=ct0 "
     "S2_ct1=ct1 S2_clb=clb S2_vsplatrb=vsplatb", "{w:int} = <op>({r:int})"},
    {"A2_satb=satb A2_satub=satub A2_sath=sath A2_satuh=satuh",
                                    "{w:int} = <op>({r:int})", "w:usr_ovf"},
    {"A2_padd<if>=add A2_psub<if>=sub A2_pand<if>=and A2_por<if>=or A2_pxor<if>=xor",
                                    "<if>{w:int} = <op>" WORDS},
    {"A2_paddi<if>",                "<if>{w:int} = add({r:int},#{s8+})"},
    {"S2_extractu=extractu S4_extract=extract", "{w:int} = <op>({r:int},#{u5},#{u5})"},
    {"S2_insert",                   "{m:int} = insert({r:int},#{u5},#{u5})"},
    {"S2_addasl_rrri",              "{w:int} = addasl({r:int},{r:int},#{u3})"},
    {"S4_addaddi",                  "{w:int} = add({r:int},add({r:int},#{s6+}))"},
    {"S4_subaddi",                  "{w:int} = add({r:int},sub(#{s6+},{r:int}))"},
    {"M2_acci=+= M2_nacci=-=",      "{m:int} <op> add" WORDS},
    {"M2_accii=+= M2_naccii=-=",    "{m:int} <op> add({r:int},#{s8+})"},
    {"M2_subacc",                   "{m:int} += sub" WORDS},
    {"M4_and_and=&=~and M4_and_or=&=~or M4_and_xor=&=~xor M4_or_and=|=~and M4_or_or=|=~or "
     "M4_or_xor=|=~xor M4_xor_and=^=~and M4_xor_or=^=~or M2_xor_xacc=^=~xor", "{m:int} <op>" WORDS},
    {"S2_asl_i_r=asl S2_asr_i_r=asr S2_lsr_i_r=lsr", "{m:int} <any> <op>({r:int},#{u5})"},
    {"S2_asl_r_r=asl S2_asr_r_r=asr S2_lsr_r_r=lsr", "{m:int} <any> <op>" WORDS},
    {"S2_asl_i_r_xacc=asl S2_lsr_i_r_xacc=lsr S6_rol_i_r_xacc=rol",
                                    "{m:int} ^= <op>({r:int},#{u5})"},
    {"M4_and_andn=&= M4_or_andn=|= M4_xor_andn=^=", "{m:int} <op> and({r:int},~{r:int})"},
    {"S4_or_andi=and S4_or_ori=or", "{m:int} |= <op>({r:int},#{s10+})"},
    {"A4_bitspliti",                "{w:pair} = bitsplit({r:int},#{u5})"},
    {"A2_addh_l16_ll=add A2_subh_l16_ll=sub", "{w:int} = <op>({r:int}.l,{r:int}.l)"},

    /* Multiplication. */
    {"M2_mpysmi",                   "{w:int} = mpyi({r:int},#{-255..255})"},
    {"M2_mpysmi.wide",              "{w:int} = mpyi({r:int},#{imm})", .code = "{0} = +mpyi({1},##{2})"},
    {"M2_mpysip",                   "{w:int} = +mpyi({r:int},#{u8+})"},
    {"M2_mpysin",                   "{w:int} = -mpyi({r:int},#{u8})"},
    {"M2_maci=+= M2_mnaci=-=",      "{m:int} <op> mpyi" WORDS},
    {"M2_macsip=+= M2_macsin=-=",   "{m:int} <op> mpyi({r:int},#{u8+})"},
    {"M4_mpyrr_addi",               "{w:int} = add(#{u6+},mpyi" WORDS ")"},
    {"M4_mpyri_addr",               "{w:int} = add({r:int},mpyi({r:int},#{u6+}))"},
    {"M2_mpy_<x><y>_s0",            "{w:int} = mpy({r:int}.<x>,{r:int}.<y>)"},
    {"M2_mpy<acc>_<x><y>_s0",       "{m:int} <acc> mpy({r:int}.<x>,{r:int}.<y>)"},
    {"M2_dpmpyss_s0=mpy M2_dpmpyuu_s0=mpyu",           "{w:pair} = <op>" WORDS},
    {"M2_dpmpyss<acc>_s0=mpy M2_dpmpyuu<acc>_s0=mpyu", "{m:pair} <acc> <op>" WORDS},

    /* Pairs. */
    {"A2_addp=add A2_subp=sub A2_andp=and A2_orp=or A2_xorp=xor A2_maxp=max A2_minp=min "
     "A2_maxup=maxu A2_minup=minu A2_vaddw=vaddw A2_vaddh=vaddh A2_vaddub=vaddub A2_vsubw=vsubw "
     "A2_vsubh=vsubh A2_vsubub=vsubub A2_vmaxw=vmaxw A2_vminw=vminw A2_vraddub=vraddub "
     "A2_vrsadub=vrsadub M2_vrmpy_s0=vrmpyh",
                                    "{w:pair} = <op>" PAIRS},
    {"A2_vraddub_acc=vraddub A2_vrsadub_acc=vrsadub M2_vrmac_s0=vrmpyh", "{m:pair} += <op>" PAIRS},
    {"M4_xor_xacc",                 "{m:pair} ^= xor" PAIRS},
    {"A2_addsp",                    "{w:pair} = add({r:int},{r:pair})"},
    {"A2_negp=neg A2_notp=not A2_absp=abs S2_brevp=brev", "{w:pair} = <op>({r:pair})"},
    {"A2_sxtw",                     "{w:pair} = sxtw({r:int})"},
    {"S2_cl0p=cl0 S2_ct0p=ct0 S5_popcountp=popcount", "{w:int} = <op>({r:pair})"},
    {"A2_sat",                      "{w:int} = sat({r:pair})", "w:usr_ovf"},
    {"S2_asl_i_p=asl S2_asr_i_p=asr S2_lsr_i_p=lsr S6_rol_i_p=rol",
                                    "{w:pair} = <op>({r:pair},#{u6})"},
    {"S2_asl_r_p=asl S2_asr_r_p=asr S2_lsl_r_p=lsl S2_lsr_r_p=lsr",
                                    "{w:pair} = <op>({r:pair},{r:int})"},
    {"S2_asl_i_p=asl S2_asr_i_p=asr S2_lsr_i_p=lsr", "{m:pair} <any> <op>({r:pair},#{u6})"},
    {"S2_asl_i_p_xacc=asl S2_lsr_i_p_xacc=lsr S6_rol_i_p_xacc=rol",
                                    "{m:pair} ^= <op>({r:pair},#{u6})"},
    {"S2_asl_r_p=asl S2_asr_r_p=asr S2_lsr_r_p=lsr", "{m:pair} <any> <op>({r:pair},{r:int})"},
    {"S2_asl_r_p_xor=asl S2_lsr_r_p_xor=lsr",        "{m:pair} ^= <op>({r:pair},{r:int})"},
    {"A4_andnp=and A4_ornp=or",     "{w:pair} = <op>({r:pair},~{r:pair})"},
    {"S2_extractup=extractu S4_extractp=extract",    "{w:pair} = <op>({r:pair},#{u6},#{u6})"},
    {"S2_insertp",                  "{m:pair} = insert({r:pair},#{u6},#{u6})"},

    /* Predicates. The assembler makes "less than" a "greater than" with its sources exchanged. */
    {"C2_cmpeq=cmp.eq C2_cmpgt=cmp.gt C2_cmpgtu=cmp.gtu C2_cmplt=cmp.lt C2_cmpltu=cmp.ltu "
     "C4_cmpneq=!cmp.eq C4_cmplte=!cmp.gt C4_cmplteu=!cmp.gtu A4_cmpbeq=cmpb.eq A4_cmpheq=cmph.eq "
     "C2_bitsset=bitsset C2_bitsclr=bitsclr S2_tstbit_r=tstbit", "{w:pred} = <op>" WORDS},
    {"C2_cmpeqp=cmp.eq C2_cmpgtp=cmp.gt C2_cmpgtup=cmp.gtu",     "{w:pred} = <op>" PAIRS},
    {"C2_cmpeqi=cmp.eq C2_cmpgti=cmp.gt C4_cmpneqi=!cmp.eq C4_cmpltei=!cmp.gt",
                                    "{w:pred} = <op>({r:int},#{s10+})"},
    {"C2_cmpgtui=cmp.gtu C4_cmplteui=!cmp.gtu", "{w:pred} = <op>({r:int},#{u9+})"},
    {"C2_cmpgei",                   "{w:pred} = cmp.ge({r:int},#{s8})"},
    {"C2_cmpgeui",                  "{w:pred} = cmp.geu({r:int},#{u8})"},
    {"C2_cmplti",                   "{w:pred} = cmp.lt({r:int},#{-511..512})",
                                    .code = "{0} = !cmp.gt({1},#{2}-1)"},
    {"A4_cmpbeqi",                  "{w:pred} = cmpb.eq({r:int},#{u8})"},
    {"S2_tstbit_i=tstbit S4_ntstbit_i=!tstbit", "{w:pred} = <op>({r:int},#{u5})"},
    {"C2_bitsclri=bitsclr C4_nbitsclri=!bitsclr", "{w:pred} = <op>({r:int},#{u6})"},
    {"C2_and=and C2_or=or C2_xor=xor", "{w:pred} = <op>({r:pred},{r:pred})"},
    {"C2_andn=and C2_orn=or",       "{w:pred} = <op>({r:pred},!{r:pred})"},
    {"C2_not=not C2_any8=any8 C2_all8=all8", "{w:pred} = <op>({r:pred})"},

    /* Floating point, which lives in the same registers. */
    {"F2_sfadd=sfadd F2_sfsub=sfsub F2_sfmpy=sfmpy F2_sfmax=sfmax F2_sfmin=sfmin",
                                    "{w:int} = <op>" WORDS, "r:usr"},
    {"F2_sffma=+= F2_sffms=-=",     "{m:int} <op> sfmpy" WORDS, "r:usr"},
    {"F2_dfmpylh=dfmpylh F2_dfmpyhh=dfmpyhh", "{m:pair} += <op>" PAIRS, "r:usr"},
    {"F2_dfadd=dfadd F2_dfsub=dfsub F2_dfmpyfix=dfmpyfix F2_dfmpyll=dfmpyll",
                                    "{w:pair} = <op>" PAIRS, "r:usr"},
    {"F2_sfcmpeq=eq F2_sfcmpgt=gt F2_sfcmpge=ge F2_sfcmpuo=uo", "{w:pred} = sfcmp.<op>" WORDS, "r:usr"},
    {"F2_dfcmpeq=eq F2_dfcmpgt=gt F2_dfcmpge=ge F2_dfcmpuo=uo", "{w:pred} = dfcmp.<op>" PAIRS, "r:usr"},
    {"F2_conv_w2sf=w2sf F2_conv_uw2sf=uw2sf F2_conv_sf2w=sf2w", "{w:int} = convert_<op>({r:int})", "r:usr"},
    {"F2_conv_sf2w_chop",           "{w:int} = convert_sf2w({r:int}):chop", "r:usr"},
    {"F2_conv_w2df=w2df F2_conv_uw2df=uw2df F2_conv_sf2df=sf2df", "{w:pair} = convert_<op>({r:int})", "r:usr"},
    {"F2_conv_df2w=df2w F2_conv_df2sf=df2sf", "{w:int} = convert_<op>({r:pair})", "r:usr"},
    {"F2_conv_df2w_chop=df2w F2_conv_df2uw_chop=df2uw",
                                    "{w:int} = convert_<op>({r:pair}):chop", "r:usr"},
    END
};
