package redact

import "strings"

// A format is a kind of token that its issuer marks with a prefix.
type format struct {
	prefixes string // parted by "|"
	body     class
	minLen   int  // of the body; below the real length, for tokens that were cut
	vague    bool // code and data have the prefix too, so the body must look generated
}

var formats = [...]format{
	{"ops_eyJ", base64 | base64URL, 40, false},            // 1Password
	{"A3-", upper | digit | dash, 34, false},              // 1Password
	{"p8e-", base64URL, 24, false},                        // Adobe
	{"AGE-SECRET-KEY-1", upper | digit, 24, false},        // age
	{"LTAI", alnum, 16, true},                             // Alibaba
	{"AKCp|cmVmd", alnum, 50, true},                       // Artifactory
	{"ATATT3|ATCTT3|ATBB", base64URL | padding, 28, true}, // Atlassian
	{"scauth_|authress_", dotted | padding, 50, true},     // Authress
	{"AKIA|ASIA", upper | digit, 16, false},               // AWS
	{"ABIA|ACCA|A3T", upper | digit, 16, true},            // AWS
	{"ABSK|bedrock-api-key-", base64, 60, true},           // AWS Bedrock
	{"xkeysib-|xsmtpsib-", base64URL, 32, false},          // Brevo
	{"bkua_", alnum, 32, false},                           // Buildkite
	{"CCIPAT_", word, 32, false},                          // CircleCI
	{"CLOJARS_", alnum, 40, false},                        // Clojars
	{"v1.0-", hex | dash, 120, false},                     // Cloudflare
	{"dapi", hex | dash, 32, true},                        // Databricks
	{"dop_v1_|doo_v1_|dor_v1_", alnum, 32, false},         // DigitalOcean
	{"discord.com/api/webhooks/|discordapp.com/api/webhooks/", base64URL | padding, 40, false},
	{"dckr_pat_|dckr_oat_", base64URL, 20, false},                                       // Docker
	{"dp.pt.|dp.st.|dp.sa.|dp.ct.", dotted, 30, true},                                   // Doppler
	{"duffel_test_|duffel_live_", base64URL | padding, 30, false},                       // Duffel
	{"dt0c01.|dt0s01.", alnum | dot, 40, false},                                         // Dynatrace
	{"EZAK|EZTK", alnum, 40, true},                                                      // EasyPost
	{"EAAM|EAAC|EAAB|EAAG", alnum, 90, true},                                            // Facebook
	{"figd_", base64URL, 30, false},                                                     // Figma
	{"FLWSECK_TEST-|FLWSECK-", base64URL, 12, false},                                    // Flutterwave
	{"fo1_|fm1a_|fm1r_|fm2_", base64 | base64URL, 40, true},                             // Fly.io
	{"fio-u-", base64URL | padding, 40, false},                                          // Frame.io
	{"ghp_|gho_|ghu_|ghs_|ghr_", alnum, 16, false},                                      // GitHub
	{"github_pat_", word, 20, false},                                                    // GitHub
	{"glpat-|glrt-|gldt-|glptt-|glcbt-|glffct-|glft-", dotted, 16, false},               // GitLab
	{"glimt-|glagent-|gloas-|glsoat-|GR1348941", dotted, 16, false},                     // GitLab
	{"_gitlab_session=", alnum, 32, false},                                              // GitLab
	{"AIza|GOCSPX-", base64URL, 24, false},                                              // Google
	{"ya29.", dotted, 20, false},                                                        // Google
	{"glc_|glsa_|eyJrIjoi", base64 | underscore, 30, true},                              // Grafana
	{"gsk_", alnum, 24, false},                                                          // Groq
	{"pat.|sat.", dotted, 60, true},                                                     // Harness
	{"HRKU-", base64URL, 30, false},                                                     // Heroku
	{"hf_|api_org_", alnum, 30, false},                                                  // Hugging Face
	{"ico-", alnum, 32, true},                                                           // Infracost
	{"s-s4t2ud-|s-s4t2af-", alnum, 32, false},                                           // Intra 42
	{"ZXlKaGJHY2lPaU|ZXlKMGVYQWlPaU", base64 | base64URL, 40, false},                    // a JWT, in base64 again
	{"lsv2_pt_|lsv2_sk_", word, 30, false},                                              // LangSmith
	{"lin_api_|lin_oauth_", alnum, 24, false},                                           // Linear
	{"webhook.office.com/webhookb2/", base64URL | padding | symbol, 60, false},          // Microsoft Teams
	{"nfp_", alnum, 30, false},                                                          // Netlify
	{"NRAK-|NRII-|NRJS-", base64URL, 19, false},                                         // New Relic
	{"ntn_", alnum, 30, false},                                                          // Notion
	{"npm_", alnum, 30, false},                                                          // npm
	{"nvapi-", base64URL, 40, false},                                                    // NVIDIA
	{"API-", upper | digit, 26, true},                                                   // Octopus Deploy
	{"sk-", base64URL, 16, false},                                                       // OpenAI, Anthropic and others
	{"sha256~", base64URL, 40, false},                                                   // OpenShift
	{"pplx-", alnum, 30, false},                                                         // Perplexity
	{"pcsk_", word, 40, false},                                                          // Pinecone
	{"pscale_tkn_|pscale_oauth_|pscale_pw_", dotted | padding, 24, false},               // PlanetScale
	{"PMAK-", base64URL, 40, false},                                                     // Postman
	{"pnu_|pnb_", alnum, 30, false},                                                     // Prefect
	{"pul-", hex, 40, false},                                                            // Pulumi
	{"pypi-AgE", base64URL, 30, false},                                                  // PyPI
	{"rdme_", alnum, 40, false},                                                         // ReadMe
	{"r8_", alnum, 36, true},                                                            // Replicate
	{"rubygems_", hex, 40, false},                                                       // RubyGems
	{"tk-us-", base64URL, 40, false},                                                    // Scalingo
	{"SG.", dotted, 40, true},                                                           // SendGrid
	{"sntrys_|sntryu_", base64 | underscore, 40, false},                                 // Sentry
	{"sm_aat_|sm_pat_|sm_sat_", alnum, 16, false},                                       // SettleMint
	{"shippo_live_|shippo_test_", alnum, 30, false},                                     // Shippo
	{"shpat_|shpca_|shppa_|shpss_", alnum, 24, false},                                   // Shopify
	{"xoxa-|xoxb-|xoxc-|xoxe-|xoxo-|xoxp-|xoxr-|xoxs-|xapp-", base64URL, 10, false},     // Slack
	{"hooks.slack.com/", base64, 32, false},                                             // Slack
	{"squ_|sqp_|sqa_", hex, 40, false},                                                  // SonarQube
	{"sgp_", word, 40, false},                                                           // Sourcegraph
	{"sq0atp-|sq0csp-", base64URL, 20, false},                                           // Square
	{"EAAA", base64URL, 56, true},                                                       // Square
	{"sk_live_|sk_test_|sk_prod_|rk_live_|rk_test_|rk_prod_", alnum, 10, false},         // Stripe
	{"whsec_", base64, 16, false},                                                       // Stripe
	{"sbp_|sb_secret_", base64URL, 24, true},                                            // Supabase
	{"tskey-", base64URL, 24, false},                                                    // Tailscale
	{"tvly-", base64URL, 24, false},                                                     // Tavily
	{"SK0|SK1|SK2|SK3|SK4|SK5|SK6|SK7|SK8|SK9|SKa|SKb|SKc|SKd|SKe|SKf", hex, 31, false}, // Twilio
	{"hvs.|hvb.|hvr.", base64URL, 24, true},                                             // Vault
	{"xai-", alnum, 40, false},                                                          // xAI
	{"LS0tLS1CRUdJTiBSU0EgUFJJVkFURS|LS0tLS1CRUdJTiBQUklWQVRF", base64, 16, false},      // a PEM key, in base64 again
	{"LS0tLS1CRUdJTiBFQyBQUklWQVRF|LS0tLS1CRUdJTiBPUEVOU1NI", base64, 16, false},
}

func (f format) find(s string, prefix span) span {
	if !startsWord(s, prefix.start) {
		return span{}
	}
	body := s[prefix.end:peek(s, prefix.end, f.body)]
	if len(body) < f.minLen || isPhrase(body) {
		return span{}
	}
	if f.vague && (!random(body) || inBase64(s, prefix.start)) {
		return span{}
	}
	return span{prefix.start, back(s, skip(s, prefix.end, f.body), dot)}
}

// inBase64 reports whether s[i] is in the middle of encoded data, where any
// letters turn up after some "+" or "/".
func inBase64(s string, i int) bool {
	const run = 24
	return i >= run && oneOf(s[i-1], "+/") && only(s[i-run:i], base64)
}

// An infix is a kind of token that has its mark after a first part.
type infix struct {
	mark             string
	head, tail       class
	minHead, minTail int
}

var infixes = [...]infix{
	{".atlasv1.", alnum, base64URL | padding, 14, 40}, // Terraform
	{"7Q~|8Q~", dotted, dotted | tilde, 3, 30},        // Microsoft Entra
	{"_mmk", word, 0, 36, 0},                          // MaxMind
	{":AA", digit, base64URL, 8, 32},                  // Telegram
}

func (f infix) find(s string, mark span) span {
	start := peekBack(s, mark.start, f.head)
	if mark.start-start < f.minHead || peek(s, mark.end, f.tail)-mark.end < f.minTail {
		return span{}
	}
	if token := (span{start, skip(s, mark.end, f.tail)}); !isPhrase(token.in(s)) {
		return token
	}
	return span{}
}

// jwt finds a JSON Web Token from the dot after its header. The header and the
// claims are JSON objects in base64, and so start with "ey".
func jwt(s string, keyword span) span {
	const minHeader = 10
	from := back(s, keyword.start, base64URL)
	n := strings.Index(s[from:keyword.start], "eyJ")
	if n < 0 || keyword.start-from-n < minHeader {
		return span{}
	}
	end := skip(s, keyword.end, base64URL)
	if at(s, end) == '.' && is(at(s, end+1), base64URL) {
		end = skip(s, end+1, base64URL)
	}
	return span{from + n, end}
}
